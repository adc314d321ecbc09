// Stands for the header that the oslog crate's C file needs, where there is no Apple SDK. It names the
// system's own symbols, so that the link is checked, but packs no arguments: what it builds must never run.

typedef struct os_log_s *os_log_t;
typedef unsigned char os_log_type_t;

extern struct os_log_s _os_log_default;
void _os_log_impl(void *image, os_log_t, os_log_type_t, const char *format, unsigned char *packed, unsigned size);

#define OS_LOG_DEFAULT (&_os_log_default)
#define os_log_with_type(log, type, format, text) ((void)(text), _os_log_impl(0, log, type, format, 0, 0))
#define os_log(log, ...) os_log_with_type(log, 0, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, 1, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, 2, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, 16, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, 17, __VA_ARGS__)
