import '@vscode-elements/elements/dist/vscode-button/index.js';
import '../base.css';
import '../runs/runs.css';
import './comparison.css';
import { render } from 'preact';
import { ComparisonPage } from './page';

render(<ComparisonPage />, document.body);
