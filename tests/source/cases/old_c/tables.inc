int weights[] = {1, 2, 3, 4};
