// Two offices send jobs to two printers through a bounded buffer built on wait and notifyAll.
// kind: shares

public class PrintSpooler {
  static final int OFFICES = 2;
  static final int PRINTERS = 2;
  static final int JOBS_PER_OFFICE = 5_800_000;
  static final int CAPACITY = 64;

  static class Job {
    final int id;
    final int pages;
    final boolean duplex;

    Job(int id, int pages, boolean duplex) {
      this.id = id;
      this.pages = pages;
      this.duplex = duplex;
    }
  }

  static class Spool {
    private final Job[] slots = new Job[CAPACITY];
    private int head;
    private int count;
    private boolean closed;

    synchronized void put(Job job) throws InterruptedException {
      while (count == slots.length) {
        wait();
      }
      slots[(head + count) % slots.length] = job;
      count++;
      notifyAll();
    }

    // Returns null once the spool is closed and empty.
    synchronized Job take() throws InterruptedException {
      while (count == 0) {
        if (closed) {
          return null;
        }
        wait();
      }
      Job job = slots[head];
      slots[head] = null;
      head = (head + 1) % slots.length;
      count--;
      notifyAll();
      return job;
    }

    synchronized void close() {
      closed = true;
      notifyAll();
    }
  }

  static class Office extends Thread {
    private final Spool spool;
    private final int firstId;

    Office(Spool spool, int firstId) {
      this.spool = spool;
      this.firstId = firstId;
    }

    @Override
    public void run() {
      try {
        for (int id = firstId; id < firstId + JOBS_PER_OFFICE; id++) {
          spool.put(new Job(id, 1 + id % 23, id % 3 == 0));
        }
      } catch (InterruptedException e) {
        interrupt();
      }
    }
  }

  static class Printer extends Thread {
    private final Spool spool;
    long sheets;
    long checksum;

    Printer(Spool spool) {
      this.spool = spool;
    }

    @Override
    public void run() {
      try {
        for (Job job = spool.take(); job != null; job = spool.take()) {
          sheets += job.duplex ? (job.pages + 1) / 2 : job.pages;
          checksum += (long) job.id * job.pages;
        }
      } catch (InterruptedException e) {
        interrupt();
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Spool spool = new Spool();
    Printer[] printers = new Printer[PRINTERS];
    for (int i = 0; i < PRINTERS; i++) {
      printers[i] = new Printer(spool);
      printers[i].start();
    }
    Office[] offices = new Office[OFFICES];
    for (int i = 0; i < OFFICES; i++) {
      offices[i] = new Office(spool, i * JOBS_PER_OFFICE);
      offices[i].start();
    }
    for (Office office : offices) {
      office.join();
    }
    spool.close();

    long sheets = 0;
    long checksum = 0;
    for (Printer printer : printers) {
      printer.join();
      sheets += printer.sheets;
      checksum += printer.checksum;
    }
    System.out.println(sheets + " sheets, checksum " + checksum);
  }
}
