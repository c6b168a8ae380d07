// A node answers its peers from a thread that sleeps between frames. If every core is computing, the kernel's fair
// scheduler may leave that thread waiting until its next tick, a millisecond or more, and a peer waits as long.
#pragma once

namespace ferry::dsm {

// For the thread that serves the network. Few users may raise a priority, so this may do no more than ask for
// short time slices.
void preferThisThread();

// For a thread of the program. If the server could not be raised, and the node has its cores to itself, this thread
// steps down instead. Either way, it does not keep a priority that it has inherited from the server.
void yieldToServer(bool hasOwnCores);

}  // namespace ferry::dsm
