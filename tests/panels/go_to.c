// The Go to panel's fields.
#include "render/formats/view_text.h"
#include "tests/panels/session.h"

#include <SDL_clipboard.h>
#include <string.h>

static void go_to_takes_thousands_of_digits(void **state)
{
    (void)state;
    static char digits[5003] = "-2.";
    memset(digits + 3, '0', sizeof digits - 4);
    digits[sizeof digits - 2] = '7';
    assert_int_equal(SDL_SetClipboardText(digits), 0);
    keys("g ctrl+v Tab 0 Tab 1 e 4 9 9 0 Return");
    ViewText text;
    assert_ok(view_text_make(&text, &shown->view, &error), error);
    assert_string_equal(text.re, digits);
    assert_near(magnitude_log2(shown->view.zoom), 4990 * log2(10), 1e-6);
    view_text_release(&text);
}

static void typing_never_reaches_the_picture_and_a_mistake_changes_nothing(void **state)
{
    (void)state;
    keys("g a w j Home Return");
    assert_false(explorer->status.autopilot || shown->view.is_julia);
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), -0.75, 0);
    assert_near(magnitude_to_double(shown->view.zoom), 8, 0);
    keys("period 2 5 Return");
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), 0.25, 0);
    keys("g 1 Escape p");
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), 0.25, 0);
    assert_string_equal(shown->colouring.layers[0].palette.name, palette_builtin_name(1));
}

static void the_limit_can_be_set_far_past_32_bits(void **state)
{
    (void)state;
    keys("g 5 Tab Tab Tab 5 e 1 3 Return");
    assert_int_equal(shown->limit, UINT64_C(50000000000000));
    assert_int_equal(explorer->status.limit_source, LIMIT_BY_HAND);
    keys("g Tab Tab Tab a u t o Return");
    assert_int_equal(explorer->status.limit_source, LIMIT_AUTOMATIC);
}

static void a_julia_constant_alone_shows_its_whole_set(void **state)
{
    (void)state;
    keys("g Tab Tab Tab Tab Tab 0 comma 1 Return");
    assert_true(shown->view.is_julia && mpfr_zero_p(shown->view.re));
    assert_int_equal(mpfr_cmp_si(shown->view.julia_im, 1), 0);
    assert_true(magnitude_to_double(shown->view.zoom) < 2);
}

int run_go_to_tests(void)
{
    const struct CMUnitTest tests[] = {
        panel_test(go_to_takes_thousands_of_digits),
        panel_test(typing_never_reaches_the_picture_and_a_mistake_changes_nothing),
        panel_test(the_limit_can_be_set_far_past_32_bits),
        panel_test(a_julia_constant_alone_shows_its_whole_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
