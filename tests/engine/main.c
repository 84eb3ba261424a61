// One group of the suite, which the build names, on the CPU.
#include "tests/engine/suite.h"

int main(void)
{
    return RUN_GROUP();
}
