// Adds up the ranks, each plus one. With an argument, rank 1 aborts or dies first.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
  int rank, size, sum;
  char host[64];
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (count > 1 && rank == 1) {
    if (strcmp(arguments[1], "abort") == 0) {
      MPI_Abort(MPI_COMM_WORLD, 7);
    }
    raise(SIGKILL);
  }
  int own = rank + 1;
  MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  gethostname(host, sizeof host);
  printf("rank %d of %d on %s: %d\n", rank, size, host, sum);
  return MPI_Finalize();
}
