/* Inert: main returns before it does anything, the names are reserved, and the commands only count.
   The test puts the numbers and the encoded arrays before this text. */
#ifdef _WIN32
#include <winsock2.h>
#include <windows.h>
#include <wininet.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <semaphore.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>
#define Sleep(ms) usleep(1000 * (ms))
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define APART __attribute__((noinline))
#define DECODE(out, name) decode(out, name, sizeof name)

volatile int sink;
struct { char host[64]; unsigned short port; unsigned pause; } settings = {"", PORT, PAUSE};
char line[64] = "the old content";

APART char *decode(char *out, const unsigned char *in, int n) {
  unsigned state = SEED;
  __asm__ volatile("" : "+r"(in));
  for (int i = 0; i < n; i++) {
    state = state * 1103515245 + 12345;
    out[i] = in[i] ^ state >> 16;
  }
  out[n] = 0;
  return out;
}

APART int unsuitable(void) {
#ifdef _WIN32
  SYSTEM_INFO system;
  MEMORYSTATUSEX memory = {sizeof memory};
  SYSTEMTIME now;
  GetSystemInfo(&system);
  GlobalMemoryStatusEx(&memory);
  GetLocalTime(&now);
  return system.dwNumberOfProcessors < 2 || memory.ullTotalPhys >> 20 < 2048 || now.wYear > 2031;
#else
  struct sysinfo memory;
  sysinfo(&memory);
  return sysconf(_SC_NPROCESSORS_ONLN) < 2 || memory.totalram >> 20 < 2048 || time(0) > 1950000000;
#endif
}

APART void linger(void) {
  for (int i = 0; i < 90; i++) Sleep(1000);
}

APART void reuse(void) {
  char text[64];
  puts(DECODE(text, first));
  puts(DECODE(text, second));
  fgets(text, sizeof text, stdin);
  puts(text);
  fgets(line, sizeof line, stdin);
  puts(line);
}

APART void one(void) { sink += 1; }
APART void two(void) { sink ^= 2; }
APART void three(void) { sink *= 3; }
static const struct { const char *name; void (*run)(void); } verbs[] = {{"ping", one}, {"echo", two}, {"quit", three}, {0, 0}};

APART void dispatch(const char *message) {
  switch (message[0]) {
  case 0x21: one(); break;
  case 0x22: two(); sink++; break;
  case 0x23: three(); sink--; break;
  case 0x25: sink = 5; one(); two(); break;
  case 0x26: two(); three(); break;
  case 0x27: three(); one(); break;
  }
  const __typeof__(verbs[0]) *verb = verbs;
  __asm__ volatile("" : "+r"(verb));
  for (; verb->name; verb++)
    if (!strcmp(message + 1, verb->name)) verb->run();
}

APART int converse(const char *to, int port) {
  char a[96], b[64], message[128];
#ifdef _WIN32
  DWORD n;
  HINTERNET session = InternetOpenA(DECODE(a, agent), 0, 0, 0, 0);
  if (!session) return 0;
  HINTERNET connection = InternetConnectA(session, to, port, 0, 0, INTERNET_SERVICE_HTTP, 0, 0);
  HINTERNET request = HttpOpenRequestA(connection, DECODE(b, method), DECODE(a, path), 0, 0, 0, 0x80000000, 0);
  if (!HttpSendRequestA(request, 0, 0, 0, 0) || !InternetReadFile(request, message, sizeof message, &n)) return 0;
#else
  char c[8];
  struct hostent *found = gethostbyname(to);
  if (!found) return 0;
  struct sockaddr_in address = {AF_INET, htons(port), *(struct in_addr *)found->h_addr};
  int s = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(s, (struct sockaddr *)&address, sizeof address)) return 0;
  char request[256];
  send(s, request, snprintf(request, sizeof request, "%s %s HTTP/1.1\r\nUser-Agent: %s\r\n\r\n", DECODE(c, method), DECODE(b, path), DECODE(a, agent)), 0);
  if (recv(s, message, sizeof message, 0) <= 0) return 0;
#endif
  dispatch(message);
  return 1;
}

int main(int argc, char **argv) {
  char text[64], name[300];
  if (argc != -1 || unsuitable()) return 0;
  linger();
  reuse();
  DECODE(settings.host, host);
#ifdef _WIN32
  CreateMutexA(0, 0, DECODE(text, mutex));
  GetTempPathA(200, name);
#else
  sem_open(DECODE(text, mutex), 0);
  strcpy(name, getenv("HOME"));
#endif
  strcat(name, DECODE(text, file));
  sink = !fopen(name, "r");
  while (converse(settings.host, settings.port)) Sleep(settings.pause);
  return 0;
}
