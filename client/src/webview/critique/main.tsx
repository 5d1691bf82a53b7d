import '@vscode-elements/elements/dist/vscode-button/index.js';
import '@vscode-elements/elements/dist/vscode-collapsible/index.js';
import '../base.css';
import './critique.css';
import './judge.css';
import { render } from 'preact';
import { CritiquePage } from './page';

render(<CritiquePage />, document.body);
