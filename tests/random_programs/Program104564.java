// Found by the generator: a replaced box kept alive a use of a replaced object.
@SuppressWarnings({"cast", "fallthrough", "divzero"})
final class Program104564 extends Program {
  synchronized long helper0(int n, int a, long p, double x, Cell cell) {
    int b = a, c = n;
    long q = p;
    double y = x;
    float z = (float) x;
    Integer boxed = a;
    Cell own = new Cell(a, cell);
    int[] few = {a, n, 0, 1};
    {
      switch (Math.max(n, c) % 8 * 50) {
        case 200: {
          note(new long[n].length);
        } break;
        case 100: {
          if (((int) c) <= c && n > 9)
            return q;
        } break;
        case 300: {
          double v1 = ((double) y);
          floats[((33) % (c | 1)) & 31] = ((float) floats[n]);
        } break;
        case 150: {
          int v2 = ((int) b);
          doubles[5] += ((double) (new Pair(b, p).first()));
        } break;
        case 50: {
          floats[n + 2] = (Float.NaN);
          cell.next = ((Cell) new Ratio(b, null));
        }
      }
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
      for (int i3 = 0; i3 < moreInts.length - 4; i3++) {
        own = ((Cell) new Cell(i3, cell));
      }
      if (((float) own.f) <= z) {
        int v4 = (((int) b) >>> ((int) ints[(n << b) & 31]));
        if ((((Cell) new Cell(b, own)).mix(n)) == b && a <= 0)
          return q;
      } else {
        q += helper0(n, ((Integer.MIN_VALUE) >>> c), p, y, ((Cell) new Ratio(c, null)));
        Cell v5 = cells[0];
      }
    }
    note(y + z + own.d + own.f);
    return q + b * 31L + c + boxed + own.i + own.l + own.b + own.c + few[0] + few[2];
  }
  synchronized long run(int n, int a, long p, double x, Cell cell) {
    int b = a, c = n;
    long q = p;
    double y = x;
    float z = (float) x;
    Integer boxed = a;
    Cell own = new Cell(a, cell);
    int[] few = {a, n, 0, 1};
    {
      longs[n + 2] = ((long) q);
      int v6 = ((b + n) >> (Math.addExact((Integer.MAX_VALUE) >> 2, a)));
      few = new int[4];
      for (int i7 = 0, fi7 = 9; i7 != 2 && fi7-- > 0; i7++) {
        int v8 = ((c ^ n) | b);
        switch (((int) c) % 8 * 1) {
          case 2: {
            note(((y - (Double.NaN)) * y));
            q += helper0(n, (((Cell) new Square((31), own)).mix(c)), p, y, own);
          } break;
          case 1: {
            floats[5] += (((long) longs[i7]) != q ? (-(Float.NaN)) : (-z));
          }
          case -1: {
            note((helper0(n, a, p, y, cell) << (b | (100))));
          }
          case 0: {
            q += helper0(n, ((int) own.i), p, y, own);
            q += helper0(n, a, p, (0.1), own);
          } break;
          case 4: {
            own = ((Cell) new Cell(b, cell));
            doubles[i7 + 3] = ((-2.5) + ((double) doubles[i7 + 1]));
          }
          default:
            ticks++;
        }
      }
    }
    note(y + z + own.d + own.f);
    return q + b * 31L + c + boxed + own.i + own.l + own.b + own.c + few[0] + few[2];
  }
}
