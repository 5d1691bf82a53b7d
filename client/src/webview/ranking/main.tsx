import '@vscode-elements/elements/dist/vscode-button/index.js';
import '../base.css';
import '../runs/runs.css';
import './ranking.css';
import { render } from 'preact';
import { RankingPage } from './page';

render(<RankingPage />, document.body);
