import type { HTMLAttributes } from 'preact';

declare module 'preact/jsx-runtime' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- JSX can be extended only as a namespace.
  namespace JSX {
    interface IntrinsicElements {
      'vscode-button': HTMLAttributes<HTMLElement> & { secondary?: boolean; disabled?: boolean };
      'vscode-collapsible': HTMLAttributes<HTMLElement> & { heading: string; open?: boolean };
    }
  }
}
