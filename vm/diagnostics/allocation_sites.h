// Where the program made an object. Only the slow path of allocation records it, and the interpreter then takes no
// other. So large arrays have a site, as have the first objects of every site, but not the small ones of compiled code.
#pragma once

#include <string>

#include "vm/threads/thread.h"

namespace ferry::vm {

// "Main.run(Main.java:12)", for the newest frame that is the program's own. Empty if there is none.
std::string programLineOf(Thread& thread);

void recordSite(Thread& thread, Object* object);
// Empty if it is not known.
std::string siteOf(Object* object);

}  // namespace ferry::vm
