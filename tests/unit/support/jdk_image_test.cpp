#include "vm/support/jdk_image.h"

#include <doctest/doctest.h>

using ferry::vm::JdkImage;

TEST_CASE("the image gives a class and its module") {
  auto image = JdkImage::open(FERRY_TEST_JDK);
  REQUIRE(image != nullptr);
  JdkImage::Entry object = image->find("java/lang/Object").value();
  CHECK(object.module == "java.base");
  object.bytes.resize(4);
  CHECK(object.bytes == std::vector<uint8_t>{0xca, 0xfe, 0xba, 0xbe});
  CHECK(image->find("java/sql/Date").value().module == "java.sql");

  for (const char* name : {"java/lang/Absent", "no/such/Package", "java/Object", "Object", "/Object", ""}) {
    CAPTURE(name);
    CHECK_FALSE(image->find(name).has_value());
  }
  CHECK_FALSE(image->find(std::string(30000, 'a') + "/B").has_value());
  CHECK_FALSE(image->find("java/lang/" + std::string(30000, 'B')).has_value());
}

TEST_CASE("a folder that is no JDK is refused with the reason") {
  std::string error;
  CHECK(JdkImage::open("/no/such/jdk", &error) == nullptr);
  CHECK(error.find("/no/such/jdk/lib/libjimage.so") != std::string::npos);
}
