#include "error.h"

#include <errno.h>
#include <string.h>

GQuark mv_error_quark(void)
{
    return g_quark_from_static_string("mv-error");
}

char *mv_clean_text(const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *clean = g_string_sized_new(strlen(valid));

    for (const char *c = valid; *c != '\0'; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        bool unsafe = g_unichar_iscntrl(character) && *c != '\n' && *c != '\t';

        if (*c != '\r' || c[1] != '\n')
            g_string_append_unichar(clean, unsafe ? 0xfffd : character);
    }
    return g_string_free(clean, FALSE);
}

G_GNUC_PRINTF(3, 0)
static void set_error(GError **error, MvErrorCode code, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *clean = mv_clean_text(message, -1);

    g_set_error_literal(error, MV_ERROR, (int)code, clean);
}

bool mv_reject(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    set_error(error, MV_ERROR_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool mv_fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    set_error(error, MV_ERROR_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

bool mv_reject_write(GError **error, const char *path, int errno_value)
{
    if (errno_value == ENOSPC || errno_value == EDQUOT || errno_value == EFBIG)
        return mv_reject(error, _("Cannot write %s (%s); free some space or choose another disk."),
                         path, g_strerror(errno_value));
    return mv_reject(error,
                     _("Cannot write %s (%s); name a file in a folder that you can write to."),
                     path, g_strerror(errno_value));
}
