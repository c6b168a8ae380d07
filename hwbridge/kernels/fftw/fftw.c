// Adapts FFTW to `void (float[] re, float[] im)`.
#include <fftw3.h>
#include <pthread.h>
#include <stdint.h>

// Only executing a plan is safe on several threads.
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

int forward(float* re, float* im, int32_t points, int32_t imaginaryPoints) {
  if (points == 0 || points != imaginaryPoints || re == im) return 1;
  fftwf_iodim dimension = {points, 1, 1};
  pthread_mutex_lock(&planner);
  fftwf_plan plan = fftwf_plan_guru_split_dft(1, &dimension, 0, NULL, re, im, re, im, FFTW_ESTIMATE);
  pthread_mutex_unlock(&planner);
  if (plan == NULL) return 2;
  fftwf_execute(plan);
  pthread_mutex_lock(&planner);
  fftwf_destroy_plan(plan);
  pthread_mutex_unlock(&planner);
  return 0;
}
