const COLOURS = ['#0b6bcb', '#d9822b', '#a0522d', '#6b7280', '#2f9e44', '#9c36b5'];
const PANEL = { width: 220, height: 200, top: 44, left: 44, gap: 60 };

/** Recall against budget as SVG: one panel for each set of cases, one line for each tool. */
export function chartOf(budgets, tools, panels) {
  const text = (x, y, content, attributes = '') => `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;
  const yOf = (recall) => (PANEL.top + PANEL.height * (1 - recall)).toFixed(1);
  const bottom = PANEL.top + PANEL.height;

  const drawn = panels.flatMap(({ title, recalls }, index) => {
    const left = PANEL.left + index * (PANEL.width + PANEL.gap);
    const xOf = (at) => left + (PANEL.width * at) / (budgets.length - 1);
    const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((level) => [
      `<path d="M${left} ${yOf(level)}h${PANEL.width}" stroke="#e5e7eb"/>`,
      text(left - 8, yOf(level), level.toFixed(2), 'text-anchor="end" dy="4"'),
    ]);
    const lines = recalls.map((values, tool) => {
      const points = values.map((recall, at) => `${xOf(at)},${yOf(recall)}`).join(' ');
      return `<polyline points="${points}" fill="none" stroke="${COLOURS[tool]}" stroke-width="${tool === 0 ? 3 : 1.5}"/>`;
    });
    return [
      text(left, 24, title, 'font-weight="bold" font-size="13"'),
      ...grid,
      ...budgets.map((budget, at) => text(xOf(at), bottom + 18, budget, 'text-anchor="middle"')),
      text(left + PANEL.width / 2, bottom + 36, 'budget in characters', 'text-anchor="middle"'),
      ...lines,
    ];
  });
  const legend = tools.flatMap((name, tool) => {
    const [x, y] = [PANEL.left + (tool % 3) * 230, bottom + 62 + Math.floor(tool / 3) * 20];
    return [`<path d="M${x} ${y - 4}h22" stroke="${COLOURS[tool]}" stroke-width="3"/>`, text(x + 30, y, name)];
  });
  const size = `viewBox="0 0 ${PANEL.left + panels.length * (PANEL.width + PANEL.gap) - 24} ${bottom + 100}" width="860"`;
  const head = [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#1f2937">`,
    '<title>Share of critical facts kept, by budget</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
  ];
  return `${[...head, ...drawn, ...legend, '</svg>'].join('\n')}\n`;
}
