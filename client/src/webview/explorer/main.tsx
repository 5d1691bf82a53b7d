import '@vscode-elements/elements/dist/vscode-button/index.js';
import '../base.css';
import '../runs/runs.css';
import './explorer.css';
import { render } from 'preact';
import { ExplorerPage } from './page';

render(<ExplorerPage />, document.body);
