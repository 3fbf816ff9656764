#include "viz/export/web-page.h"

#include "base/i18n.h"

/* Without scripts, all the steps show one below the other. */
static const char script[] =
    "const steps = [...document.querySelectorAll('figure')];\n"
    "const [back, slider, forward] = document.querySelector('nav').children;\n"
    "function show(step) {\n"
    "  slider.value = step;\n"
    "  steps.forEach((figure, i) => figure.hidden = i != slider.value);\n"
    "  back.disabled = slider.value == 0;\n"
    "  forward.disabled = slider.value == slider.max;\n"
    "}\n"
    "const moves = {ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1,\n"
    "               End: steps.length, Home: -steps.length};\n"
    "const move = by => show(slider.valueAsNumber + by);\n"
    "slider.max = steps.length - 1;\n"
    "slider.oninput = () => move(0);\n"
    "back.onclick = () => move(-1);\n"
    "forward.onclick = () => move(1);\n"
    "onkeydown = event => {\n"
    "  if (event.key in moves && !event.altKey) { move(moves[event.key]); event.preventDefault(); "
    "}\n"
    "};\n"
    "show(0);\n";

static void append_escaped(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void append_escaped(GString *page, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, text);
}

GString *mv_web_page_begin(const char *title, bool dark)
{
    GString *page = g_string_new(NULL);

    /* Translators: the code of your language, such as de or zh-CN. */
    const char *language = _("en");
    append_escaped(
        page,
        "<!doctype html>\n<html lang='%s'>\n<meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width'>\n"
        "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<title>%s</title>\n<style>\n"
        "body { max-width: 75rem; margin: 1rem auto; padding: 0 1rem; font: 1.15rem/1.45 "
        "sans-serif; %s }\n"
        "nav { display: flex; gap: 1rem; } nav input { flex: 1; }\n"
        "button { font: inherit; padding: 0.2rem 1.2rem; }\n"
        "figure { margin: 1rem 0; } img { width: 100%%; }\n</style>\n"
        "<nav><button>%s</button><input type='range' aria-label='%s'><button>%s</button></nav>\n"
        "<main aria-live='polite'>\n",
        language, title, dark ? "background: #1e1e1e; color: #f0f2f5; color-scheme: dark;" : "",
        _("Back"), _("Step slider"), _("Step"));
    return page;
}

/* As images, the pictures keep their IDs apart. */
void mv_web_page_add(GString *page, GBytes *svg, const char *heading, const char *caption,
                     const char *messages)
{
    g_autofree char *data = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));

    append_escaped(page,
                   "<figure><img alt='%s' src='data:image/svg+xml;base64,%s'>\n"
                   "<figcaption>%s<br><small>%s</small></figcaption></figure>\n",
                   heading, data, caption, messages);
}

GBytes *mv_web_page_finish(GString *page)
{
    g_string_append_printf(page, "</main>\n<script>\n%s</script>\n</html>\n", script);
    return g_string_free_to_bytes(page);
}
