// The head leaves only its depth.

void main() {}
