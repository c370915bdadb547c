import './ready.mjs';
