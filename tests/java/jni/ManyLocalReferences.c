#include <jni.h>
#include <stdlib.h>

JNIEXPORT jint Java_ManyLocalReferences_countIntact(JNIEnv* env, jclass type, jobjectArray elements, jint count) {
  jobject* references = malloc(count * sizeof(jobject));
  for (jint index = 0; index < count; index++)
    references[index] = (*env)->GetObjectArrayElement(env, elements, index % 3);
  jclass system = (*env)->FindClass(env, "java/lang/System");
  (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "gc", "()V"));
  jobject current[3];
  for (jint index = 0; index < 3; index++) current[index] = (*env)->GetObjectArrayElement(env, elements, index);
  jint intact = 0;
  for (jint index = 0; index < count; index++) {
    intact += (*env)->IsSameObject(env, references[index], current[index % 3]);
    if (index % 2 == 0) (*env)->DeleteLocalRef(env, references[index]);
  }
  free(references);
  return intact;
}
