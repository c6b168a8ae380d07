// MM: multiplies two matrices with a thread for each element of the result. Every element is an object of its own.
//
// Arguments: [SIZE]. The paper has 20.
public class MatrixProduct {
  static final class Element {
    int value;
  }

  record DotProduct(Element[] row, Element[][] right, int column, Element result) implements Runnable {
    @Override
    public void run() {
      int sum = 0;
      for (int k = 0; k < row.length; k++) {
        sum += row[k].value * right[k][column].value;
      }
      result.value = sum;
    }
  }

  static Element[][] matrix(int size, int step) {
    Element[][] matrix = new Element[size][size];
    for (int i = 0; i < size * size; i++) {
      Element element = new Element();
      element.value = i * step % 19;
      matrix[i / size][i % size] = element;
    }
    return matrix;
  }

  public static void main(String[] args) throws InterruptedException {
    int size = Sizes.argument(args, 0, "SIZE", 20);
    Element[][] left = matrix(size, 3);
    Element[][] right = matrix(size, 7);
    Element[][] product = matrix(size, 0);
    Thread[] threads = new Thread[size * size];
    for (int i = 0; i < threads.length; i++) {
      threads[i] = new Thread(new DotProduct(left[i / size], right, i % size, product[i / size][i % size]));
      threads[i].start();
    }
    long checksum = 0;
    for (int i = 0; i < threads.length; i++) {
      threads[i].join();
      checksum += (i + 1L) * product[i / size][i % size].value;
    }
    System.out.println("MM: " + size + "x" + size + ", checksum " + checksum);
  }
}
