#include <jni.h>
#include <semaphore.h>

static sem_t sectionIsOpen;
static sem_t otherIsReady;
static sem_t otherHasWritten;

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* reserved) {
  sem_init(&sectionIsOpen, 0, 0);
  sem_init(&otherIsReady, 0, 0);
  sem_init(&otherHasWritten, 0, 0);
  return JNI_VERSION_10;
}

JNIEXPORT void Java_CriticalSections_awaitSection(JNIEnv* env, jclass type) {
  sem_post(&otherIsReady);
  sem_wait(&sectionIsOpen);
}

JNIEXPORT void Java_CriticalSections_finishOthersWrite(JNIEnv* env, jclass type) { sem_post(&otherHasWritten); }

JNIEXPORT void Java_CriticalSections_writeEnds(JNIEnv* env, jclass type, jbyteArray array, jint length) {
  sem_wait(&otherIsReady);
  jbyte* bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  bytes[0] = bytes[length - 1] = 1;
  sem_post(&sectionIsOpen);
  sem_wait(&otherHasWritten);
  (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
}

JNIEXPORT jint Java_CriticalSections_writeAndReadAlias(JNIEnv* env, jclass type, jintArray array) {
  jint* from = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  jint* to = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  to[0] = 7;
  (*env)->ReleasePrimitiveArrayCritical(env, array, to, 0);
  jint seen = from[0];
  (*env)->ReleasePrimitiveArrayCritical(env, array, from, JNI_ABORT);
  return seen;
}

JNIEXPORT jboolean Java_CriticalSections_abortMatchesAnswer(JNIEnv* env, jclass type, jlongArray array) {
  jboolean isCopy;
  jlong* elements = (*env)->GetPrimitiveArrayCritical(env, array, &isCopy);
  elements[0] = 5;
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
  jlong kept;
  (*env)->GetLongArrayRegion(env, array, 0, 1, &kept);
  return kept == (isCopy ? 0 : 5);
}

JNIEXPORT void Java_CriticalSections_writeAndAbort(JNIEnv* env, jclass type, jlongArray array) {
  jlong* elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  elements[1] = 9;
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
}
