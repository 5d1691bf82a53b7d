#!/usr/bin/env node
import { CommanderError } from 'commander';
import { reasonOf } from '../../core/errors';
import { EXIT, stopWhenOutputCloses, tell } from './output';
import { createProgram } from './program';

stopWhenOutputCloses();
createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    const isAlreadyTold = error instanceof CommanderError;
    if (!isAlreadyTold) tell(`steplint: ${reasonOf(error)}`);
    process.exitCode = isAlreadyTold && error.exitCode === 0 ? EXIT.clean : EXIT.incomplete;
  });
