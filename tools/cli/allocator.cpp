// C++ allocations go to mimalloc. malloc stays libc's, so JNI libraries and Unsafe see the allocator they expect.
#include <mimalloc-new-delete.h>
