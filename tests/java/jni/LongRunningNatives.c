#include <jni.h>
#include <pthread.h>
#include <string.h>

enum { kMostReferences = 100, kThreads = 4 };

static JavaVM* vm;
static pthread_barrier_t allInside;

JNIEXPORT jint JNI_OnLoad(JavaVM* loadingVm, void* reserved) {
  (void)reserved;
  vm = loadingVm;
  pthread_barrier_init(&allInside, NULL, kThreads);
  return JNI_VERSION_10;
}

JNIEXPORT jint Java_LongRunningNatives_distinctReferences(JNIEnv* env, jclass type, jobject object, jint rounds,
                                                          jboolean byFrames) {
  (void)type;
  jobject seen[kMostReferences];
  int count = 0;
  jobject previous = NULL;
  for (int round = 0; round < rounds && count < kMostReferences; round++) {
    if (byFrames) (*env)->PushLocalFrame(env, 2);
    jobject made = (*env)->GetObjectClass(env, object);
    int index = 0;
    while (index < count && seen[index] != made) index++;
    if (index == count) seen[count++] = made;
    if (byFrames) {
      (*env)->PopLocalFrame(env, NULL);
    } else {
      // Never the newest reference, so freeing cannot be a mere pop.
      (*env)->DeleteLocalRef(env, previous);
      previous = made;
    }
  }
  return count;
}

JNIEXPORT void Java_LongRunningNatives_fillTogether(JNIEnv* env, jclass type, jbyteArray array, jint start, jint length,
                                                    jbyte value) {
  (void)type;
  // A VM that pins may hold up a thread that allocates, so all have arrived before the first section opens.
  pthread_barrier_wait(&allInside);
  jbyte* bytes = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  memset(bytes + start, value, length);
  pthread_barrier_wait(&allInside);
  (*env)->ReleasePrimitiveArrayCritical(env, array, bytes, 0);
}

static void* lockAndLeave(void* lock) {
  JNIEnv* env;
  (*vm)->AttachCurrentThreadAsDaemon(vm, (void**)&env, NULL);
  (*env)->CallVoidMethod(env, lock, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, lock), "run", "()V"));
  (*env)->MonitorEnter(env, lock);
  (*env)->MonitorEnter(env, lock);
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

JNIEXPORT void Java_LongRunningNatives_lockAndDetach(JNIEnv* env, jclass type, jobject lock) {
  (void)type;
  jobject global = (*env)->NewGlobalRef(env, lock);
  pthread_t thread;
  pthread_create(&thread, NULL, lockAndLeave, global);
  pthread_join(thread, NULL);
  (*env)->DeleteGlobalRef(env, global);
}
