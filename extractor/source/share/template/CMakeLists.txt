cmake_minimum_required(VERSION 3.20)
project(@NAME@ LANGUAGES C)

find_package(hwkit REQUIRED)
enable_testing()

hwkit_add_component(moving_sum SOURCES moving_sum.c testbench.c PARAMETERS WINDOW=4,8)
