/* A line of "TYPE LENGTH DECIMALS FLAGS CHARSET", then that column's values, one a line. The client
 * library reads the protocol, so each value is given the form in which that hands it over. */
#include "worker/databases/mysql/mysql.h"
#include "support/decoding.h"

/* Each part has the width that it has on the wire. */
static MYSQL_TIME take_time(Input *value, bool is_duration)
{
    MYSQL_TIME time = {0};
    if (is_duration) {
        time.neg = (my_bool)(input_take_number(value, ' ') < 0);
    } else {
        time.year = (uint16_t)input_take_number(value, '-');
        time.month = (uint8_t)input_take_number(value, '-');
        time.day = (uint8_t)input_take_number(value, ' ');
    }
    time.hour = (uint32_t)input_take_number(value, ':') & (is_duration ? UINT32_MAX : UINT8_MAX);
    time.minute = (uint8_t)input_take_number(value, ':');
    time.second = (uint8_t)input_take_number(value, '.');
    time.second_part = (uint32_t)input_take_number(value, '\0');
    return time;
}

static bool decode_value(Column *column, enum enum_field_types bound_as, Input value)
{
    if (bound_as == MYSQL_TYPE_DATE || bound_as == MYSQL_TYPE_DATETIME ||
        bound_as == MYSQL_TYPE_TIME) {
        MYSQL_TIME time = take_time(&value, bound_as == MYSQL_TYPE_TIME);
        return decode_checked(column, (Cell){(const char *)&time, sizeof time});
    }
    return decode_checked(column, (Cell){value.next, (size_t)(value.end - value.next)});
}

bool fuzz_one(const char *bytes, size_t length)
{
    Input input = {bytes, bytes + length};
    MYSQL_FIELD field = {0};
    field.type = (uint8_t)input_take_number(&input, ' ');
    field.length = (uint32_t)input_take_number(&input, ' ');
    field.decimals = (uint8_t)input_take_number(&input, ' ');
    field.flags = (uint16_t)input_take_number(&input, ' ');
    field.charsetnr = (uint16_t)input_take_number(&input, '\n');
    g_autoptr(GPtrArray) columns = columns_new();
    Column *column = columns_add(columns, "");
    MYSQL_BIND bind = {0};
    mysql_type_column(column, &field, &bind);
    bool fits = true;
    while (!input_is_spent(&input)) {
        fits &= decode_value(column, bind.buffer_type, input_take_until(&input, '\n'));
    }
    return fits;
}
