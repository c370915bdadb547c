/** @returns {Promise<string[]>} every file that went into a bundle */
export async function buildLibrary() {
  return [];
}
