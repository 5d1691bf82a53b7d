import '@vscode-elements/elements/dist/vscode-button/index.js';
import '../base.css';
import './credit.css';
import { render } from 'preact';
import { CreditPage } from './page';

render(<CreditPage />, document.body);
