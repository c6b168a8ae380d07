#include "hwbridge/manager/resource_manager.h"

#include <algorithm>
#include <tuple>

namespace ferry::hwbridge {

ResourceManager::ResourceManager(const DeviceList& list) : idleMillis_(list.idleMillis) {
  for (const DeviceDescription& description : list.devices) add(description);
}

void ResourceManager::add(const DeviceDescription& description) {
  for (uint32_t index = 0; index < description.slots; index++) slots_.push_back({devices_.size(), index, {}, {}, {}});
  devices_.push_back({description});
}

bool ResourceManager::knows(const std::string& library) const {
  return std::ranges::count(devices_, library, &Device::library) != 0;
}

Message ResourceManager::answer(Peer client, const Message& request) {
  auto is = [&](std::string_view verb, size_t operands) {
    return request[0] == verb && request.size() == 1 + operands;
  };
  if (is("join", 1)) return join(client, numberIn(request[1]));
  if ((is("acquire", 5) || is("acquire", 6)) && !request[1].empty()) {
    const Slot* offered = request.size() == 7 ? &ownSlot(client, request[6]) : nullptr;
    return acquire(client, {request[1], request[2], request[3], request[4], request[5] == "evict", offered});
  }
  if (is("release", 1)) {
    release(ownSlot(client, request[1]));
    return {};
  }
  if (is("failed", 1)) {
    Slot& slot = ownSlot(client, request[1]);
    release(slot);
    // An empty slot has lost its kernel to a recovery that another client's error caused.
    if (slot.kernelId.empty()) return {fmt::format("the device {} had failed before", devices_[slot.device].name)};
    return {recover(slot.device)};
  }
  if (is("status", 0)) return {status()};
  refuse("malformed message: the manager knows no `{}` with {} operands", request[0], request.size() - 1);
}

void ResourceManager::forget(Peer client) {
  for (Slot& slot : slots_) {
    if (slot.owner && slot.owner->id == client.id) release(slot);
  }
  if (auto share = shares_.extract(client.id)) devices_[share.mapped().device].grantedBytes -= share.mapped().bytes;
}

Message ResourceManager::join(Peer client, uint64_t wantedBytes) {
  forget(client);
  auto freeBytes = [](const Device& device) { return device.isInPool ? device.memoryBytes - device.grantedBytes : 0; };
  auto device = std::ranges::max_element(devices_, {}, freeBytes);
  uint64_t bytes = std::min({wantedBytes, device->shareBytes, freeBytes(*device)});
  device->grantedBytes += bytes;
  shares_[client.id] = {static_cast<size_t>(device - devices_.begin()), bytes};
  return {std::to_string(bytes), std::to_string(idleMillis_)};
}

// One that holds the kernel, else an empty one, else the longest unused, else the client's own; and among equals, one
// that is beside the client's memory.
ResourceManager::Slot* ResourceManager::bestSlot(Peer client, const Wish& wish, const std::vector<bool>& isAble) {
  auto share = shares_.find(client.id);
  auto rank = [&](const Slot& slot) {
    bool isFar = share != shares_.end() && share->second.device != slot.device;
    return std::tuple(slot.kernelId != wish.id, !slot.kernelId.empty(), slot.owner.has_value(), isFar, slot.releasedAt);
  };
  Slot* best = nullptr;
  for (Slot& slot : slots_) {
    if (!isAble[slot.device] || (slot.owner && &slot != wish.offered)) continue;
    if (!wish.mayEvict && !slot.kernelId.empty() && slot.kernelId != wish.id) continue;
    if (best == nullptr || rank(slot) < rank(*best)) best = &slot;
  }
  return best;
}

Message ResourceManager::acquire(Peer client, const Wish& wish) {
  std::vector<bool> isAble;
  isAble.reserve(devices_.size());
  for (const Device& device : devices_) {
    auto* canDo = device.plugin.canDo;
    isAble.push_back(device.isInPool && device.library == wish.library &&
                     (canDo == nullptr || canDo(device.address.c_str(), wish.name.c_str(), wish.image.c_str()) != 0));
  }
  std::string refusal = std::ranges::count(isAble, true) != 0 ? "no slot is free" : "no device in the pool can run it";
  while (Slot* slot = bestSlot(client, wish, isAble)) {
    const Device& device = devices_[slot->device];
    bool loads = slot->kernelId != wish.id;
    auto* program = device.plugin.program;
    if (loads && program != nullptr &&
        program(device.address.c_str(), slot->index, wish.name.c_str(), wish.image.c_str()) != FERRY_OK) {
      refusal = "programming failed, and " + recover(slot->device);
      isAble[slot->device] = false;
      continue;
    }
    reconfigurations_ += loads ? 1 : 0;
    slot->kernelId = wish.id;
    slot->kernelName = wish.name;
    slot->owner = client;
    return {"granted",      std::to_string(slot - slots_.data()), device.name,
            device.address, std::to_string(slot->index),          loads ? "loaded" : "found"};
  }
  return {"refused", refusal};
}

ResourceManager::Slot& ResourceManager::ownSlot(Peer client, const std::string& number) {
  uint64_t index = numberIn(number);
  if (index >= slots_.size() || !slots_[index].owner || slots_[index].owner->id != client.id) {
    refuse("slot {} was not granted to this client", number);
  }
  return slots_[index];
}

void ResourceManager::release(Slot& slot) {
  slot.owner.reset();
  slot.releasedAt = ++releases_;
}

std::string ResourceManager::recover(size_t index) {
  Device& device = devices_[index];
  for (Slot& slot : slots_) {
    if (slot.device == index) slot.kernelId = slot.kernelName = "";
  }
  device.recoveries++;
  device.isInPool = device.plugin.recover != nullptr && device.plugin.recover(device.address.c_str()) == FERRY_OK;
  return fmt::format("the device {} {}", device.name,
                     device.isInPool ? "has been recovered" : "could not be recovered, and is out of the pool");
}

std::string ResourceManager::status() const {
  std::string text = fmt::format("clients: {}\nreconfigurations: {}\n", shares_.size(), reconfigurations_);
  for (const Slot& slot : slots_) {
    const Device& device = devices_[slot.device];
    if (slot.index == 0) {
      text += fmt::format("{} ({}): {}, {} of {} MiB granted, recoveries: {}\n", device.name, device.description,
                          device.isInPool ? "in the pool" : "out of the pool", device.grantedBytes >> 20,
                          device.memoryBytes >> 20, device.recoveries);
    }
    text += fmt::format("  slot {}: {}, {}\n", slot.index, slot.kernelId.empty() ? "empty" : slot.kernelName,
                        slot.owner ? fmt::format("held by {}", slot.owner->process) : "free");
  }
  return text;
}

}  // namespace ferry::hwbridge
