// Found by the generator: a box that was made from the value of another, and both were replaced.
@SuppressWarnings({"cast", "fallthrough", "divzero"})
final class Program101566 extends Program {
  long helper0(int n, int a, long p, double x, Cell cell) {
    int b = a, c = n;
    long q = p;
    double y = x;
    float z = (float) x;
    Integer boxed = a;
    Cell own = new Cell(a, cell);
    int[] few = {a, n, 0, 1};
    {
      if ((z + z) > z && a <= 0)
        throw new Failure(b);
    }
    note(y + z + own.d + own.f);
    return q + b * 31L + c + boxed + own.i + own.l + own.b + own.c + few[0] + few[2];
  }
  long helper1(int n, int a, long p, double x, Cell cell) {
    int b = a, c = n;
    long q = p;
    double y = x;
    float z = (float) x;
    Integer boxed = a;
    Cell own = new Cell(a, cell);
    int[] few = {a, n, 0, 1};
    {
      if (q == q) {
        q += helper0(n, a, p, y, ((Cell) new Cell(b, cell)));
        c = ((-(3)) % (((int) c) | 1));
      } else {
        float v1 = ((float) cell.f);
      }
    }
    note(y + z + own.d + own.f);
    return q + b * 31L + c + boxed + own.i + own.l + own.b + own.c + few[0] + few[2];
  }
  long run(int n, int a, long p, double x, Cell cell) {
    int b = a, c = n;
    long q = p;
    double y = x;
    float z = (float) x;
    Integer boxed = a;
    Cell own = new Cell(a, cell);
    int[] few = {a, n, 0, 1};
    {
      boxed *= ((100) - n);
      for (int i2 = 0; i2 < moreInts.length - 4; i2++) {
        for (int ji3 = a - 6, i3 = 0; ji3 <= a; ji3 += 3, i3++) {
          if (i3 > 9)
            break;
          note(ji3);
          boxed -= ((-1) / 7);
          q += helper0(n, (i3 - c), p, y, own);
        }
        if ((b + c) < c) {
          c = ((int) Math.abs(q));
          y += ((double) cell.d);
        } else {
          own = ((Cell) new Cell(i2, cell));
          q += helper0(n, a, p, y, kept);
        }
      }
      cells[0] = ((Cell) new Cell(n, null));
      if (((1e-320) + y) == y && a <= 0)
        return q;
    }
    note(y + z + own.d + own.f);
    return q + b * 31L + c + boxed + own.i + own.l + own.b + own.c + few[0] + few[2];
  }
}
