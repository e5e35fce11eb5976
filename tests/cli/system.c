/* Loaded before the C library, it stands in for systems that the tests cannot count on having. Locks are refused, and
   the files that tell a process of its memory are looked for in its working folder. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

int flock(int file, int operation) {
    errno = ENOLCK;
    return -1;
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (!strncmp(path, "/proc/", 6)) {
        const char *name = strrchr(path, '/') + 1;
        if (!strcmp(name, "meminfo") || !strcmp(name, "cgroup") || !strcmp(name, "mountinfo")) {
            path = name;
        }
    }
    int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
    return real(path, flags, mode);
}
