import type { ComponentChildren, VNode } from 'preact';

type Row = readonly ComponentChildren[];

/** A small table, in which each row's first cell names it. */
export function Figures({ heading, rows }: { readonly heading?: Row; readonly rows: readonly Row[] }): VNode {
  return (
    <table class="figures">
      <thead>
        <tr>
          {heading?.map((cell, key) => (
            <th key={key}>{cell}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells], index) => (
          <tr key={index}>
            <th scope="row">{name}</th>
            {cells.map((cell, key) => (
              <td key={key}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
