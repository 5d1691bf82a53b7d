import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { configSchemaText } from './config-schema';
import { rulesPage } from './rules-page';

writeFileSync(path.join(__dirname, '../docs/rules.md'), rulesPage());
writeFileSync(path.join(__dirname, '../media/steplint.schema.json'), configSchemaText());
