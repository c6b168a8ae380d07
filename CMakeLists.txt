cmake_minimum_required(VERSION 3.25)
project(Ferry VERSION 0.1.0 LANGUAGES C CXX ASM)
