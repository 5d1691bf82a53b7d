import { keepHeapsSmall } from '../heap';
import { startServer } from './server';

keepHeapsSmall();
startServer();
