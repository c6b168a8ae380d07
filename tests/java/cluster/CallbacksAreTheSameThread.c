#include <jni.h>

JNIEXPORT void Java_CallbacksAreTheSameThread_callBack(JNIEnv* env, jclass type, jobject action) {
  jclass actions = (*env)->FindClass(env, "support/Nodes$Action");
  (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, actions, "run", "()V"));
}

JNIEXPORT void Java_CallbacksAreTheSameThread_callBackLocked(JNIEnv* env, jobject self, jobject action) {
  Java_CallbacksAreTheSameThread_callBack(env, NULL, action);
}

JNIEXPORT void Java_CallbacksAreTheSameThread_enter(JNIEnv* env, jclass type, jobject lock) {
  (*env)->MonitorEnter(env, lock);
}

JNIEXPORT void Java_CallbacksAreTheSameThread_exit(JNIEnv* env, jclass type, jobject lock) {
  (*env)->MonitorExit(env, lock);
}
