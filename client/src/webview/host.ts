import '@vscode-elements/elements/dist/vscode-button/index.js';
import './base.css';
import { type ComponentType, h, render } from 'preact';
import { useState } from 'preact/hooks';
import type { PageAction, PageView } from '../../../server/src/protocol/pages';

const editor = acquireVsCodeApi();
let saved = editor.getState() ?? {};

/** Draws the page, and again whenever the extension changes a part of its view. */
export function startPage<View extends PageView>(page: ComponentType<View>): void {
  let view = { title: '', work: null, isUnsaved: false } as View;
  listen<View>((change) => {
    if (change.files) save({ files: change.files });
    view = { ...view, ...change };
    render(h(page, view), document.body);
  });
  send({ type: 'ready' });
}

export function send(action: PageAction): void {
  editor.postMessage(action);
}

export function listen<View>(receive: (change: Partial<View>) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<Partial<View>>) => receive(data));
}

/** State for what the user has chosen. It outlasts the window, so it must be JSON. */
export function useSaved<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useState(saved);
  return [(saved[name] as Value | undefined) ?? initial, (value) => redraw(save({ [name]: value }))];
}

function save(change: typeof saved): typeof saved {
  editor.setState((saved = { ...saved, ...change }));
  return saved;
}
