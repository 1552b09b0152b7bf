/* The built-in `frequency`, as a program that flushes only where it must. Its argument is a list of words. */
#include <stdio.h>
#include <string.h>

#define LENGTH 5

static char words[20000][LENGTH + 1];
static int count;

static void compare(const char *secret, const char *guess, char *feedback) {
    int unmatched[128] = {0};
    for (int i = 0; i < LENGTH; i++) {
        feedback[i] = secret[i] == guess[i] ? 'G' : 'B';
        unmatched[(int)secret[i]] += feedback[i] == 'B';
    }
    for (int i = 0; i < LENGTH; i++)
        if (feedback[i] == 'B' && unmatched[(int)guess[i]]-- > 0) feedback[i] = 'Y';
}

static const char *commonest(void) {
    int tiles[LENGTH][128] = {{0}}, best = 0, most = -1;
    for (int w = 0; w < count; w++)
        for (int i = 0; i < LENGTH; i++) tiles[i][(int)words[w][i]]++;
    for (int w = 0; w < count; w++) {
        int score = 0;
        for (int i = 0; i < LENGTH; i++) score += tiles[i][(int)words[w][i]];
        if (score > most) most = score, best = w;
    }
    return words[best];
}

int main(int argc, char **argv) {
    FILE *list = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!list) return 2;
    while (fscanf(list, "%5s", words[count]) == 1) count++;
    for (;;) {
        char guess[LENGTH + 1], told[LENGTH + 1], feedback[LENGTH + 1] = "";
        printf("%s\n", strcpy(guess, commonest()));
#ifdef _WIN32
        fflush(stdout);
#endif
        if (scanf("%5s", told) != 1) return 0;
        int kept = 0;
        for (int w = 0; w < count; w++) {
            compare(words[w], guess, feedback);
            if (!strcmp(feedback, told)) memmove(words[kept++], words[w], LENGTH + 1);
        }
        count = kept;
    }
}
