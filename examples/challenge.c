/* A small challenge. The map is one string; its width, its keys and its ends are only in the code. */

#include <stdio.h>

static const char map[] =
    "1111111111111"
    "1000100000101"
    "1110101110101"
    "1000100010001"
    "1011111011101"
    "1000001000101"
    "1011101110101"
    "1000100000101"
    "1111111111111";

int main(void) {
    char keys[128];
    int row = 1, col = 1;
    if (scanf("%127s", keys) != 1) return 1;
    for (const char *key = keys; *key; key++) {
        switch (*key) {
            case 'h': col--; break;
            case 'j': row++; break;
            case 'k': row--; break;
            case 'l': col++; break;
            default: return 1;
        }
        if (map[row * 13 + col] == '1') return 1;
    }
    if (row != 7 || col != 11) return 1;
    puts("Right. The flag is flag{md5 of the shortest keys}.");
    return 0;
}
