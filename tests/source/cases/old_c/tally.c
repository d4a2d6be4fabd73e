int count;

void tally() { count++; }
