import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { rulesPage } from './rules-page';

writeFileSync(path.join(__dirname, '../docs/rules.md'), rulesPage());
