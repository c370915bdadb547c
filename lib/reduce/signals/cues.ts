/** The line may hold a word of failure, trouble or warning. */
export const ALARM = 1;
/** The line may hold a word of a passed test, of totals, of a note or of a chained exception. */
export const OUTCOME = 2;

// A line is shown to the costly patterns of the vocabulary only if one of its words has a cue. A cue of four letters
// may stand anywhere in a word; a shorter one is the whole word. A word that is added there needs a cue here.
const ALARM_CUES =
  'e f err rror fail fata pani xcep crit seve abor warn depr asse xpec cann can coul unab not no deni refu reje inva ille ' +
  'miss mism unkn unde unre unsu unau unhe unha unme unca forb imed nfli ault kill cras brok corr viol xcee dloc erfl ' +
  'memo want got exit retu ckof rtin evic ceba emer vuln decl wron diff dump prob fehl nich fout fel feil fejl virh hata hiba ' +
  'chyb eroa rreu erro gala fall falh aver atte adve avis vvis mpos ntro';
const OUTCOME_CUES =
  'ok pass skip igno todo test spec prob issu offe xamp scen chec buil of note help hint anme quir caus inne duri';

const TABLE_BITS = 16;

/** The last four letters of a word so far, with one more. Case is ignored. */
export const roll = (letters: number, code: number): number => ((letters << 5) | (code & 31)) & 0xfffff;
export const slotOf = (letters: number): number => Math.imul(letters, 0x9e3779b1) >>> (32 - TABLE_BITS);

export function lettersOf(word: string): number {
  let letters = 0;
  for (let at = 0; at < word.length; at += 1) letters = roll(letters, word.charCodeAt(at));
  return letters;
}

/** The cue bits by the slot of four letters, or of a shorter word. */
export function createCueTable(): Uint8Array {
  const table = new Uint8Array(1 << TABLE_BITS);
  const add = (cues: string, bit: number): void => {
    for (const cue of cues.split(' ')) {
      const slot = slotOf(lettersOf(cue));
      table[slot] = (table[slot] as number) | bit;
    }
  };
  add(ALARM_CUES, ALARM);
  add(OUTCOME_CUES, OUTCOME);
  return table;
}
