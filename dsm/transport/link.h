// A connection that has passed the handshake, on its way from the rendezvous to the mesh.
#pragma once

#include "dsm/transport/tls.h"
#include "vm/os/file_descriptor.h"

namespace ferry::dsm {

struct Link {
  os::FileDescriptor socket;
  std::unique_ptr<TlsSession> tls;  // Null for plaintext.
};

// Completes "node 3 ...". Unlike any other end of a connection, only the node that reads the data sees this one.
inline constexpr std::string_view kChangedOnTheWay = "sent data that was changed on the way";

}  // namespace ferry::dsm
