# Brings Arm's RD-N2 up from a Cortex-M7, in two ways. `cargo xtask run c` builds and boots both.

cmake_minimum_required(VERSION 3.20)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(rdn2 C)

set(CMN700_DIR "" CACHE PATH "The folder that `cargo xtask c-library cortex-m7` wrote")
find_program(CMN700 cmn700 REQUIRED)

include_directories(${CMN700_DIR} ${CMAKE_BINARY_DIR})
add_compile_options(-mcpu=cortex-m7 -Os -g -Wall -Wextra -Werror)
add_link_options(-mcpu=cortex-m7 --specs=nano.specs --specs=rdimon.specs -nostartfiles
                 -T ${CMAKE_SOURCE_DIR}/link.ld -Wl,--gc-sections)
link_libraries(${CMN700_DIR}/libcmn700.a)

add_executable(with-driver start.c with_driver.c)

# A board that is refused fails the build here.
set(BOARD ${CMAKE_SOURCE_DIR}/../../tests/reference/rdn2.toml)
add_custom_command(OUTPUT rdn2.h DEPENDS ${BOARD} ${CMN700} VERBATIM
                   COMMAND ${CMN700} plan --mesh rdn2 ${BOARD} --output rdn2.h)
add_executable(with-plan start.c with_plan.c rdn2.h)
