/* What the bindings cover. */

#include "shims.h"

#include <cco_ho_inferences.h>
#include <cco_scheduling.h>
#include <cco_sine.h>
#include <che_new_autoschedule.h>
#include <cio_commandline.h>
#include <cio_signals.h>
#include <cte_lambda.h>

/* From eprover.c, which has no header. The build renames its main(). */
int EProverMain(int argc, char* argv[]);
extern OptCell opts[];
extern bool print_rusage, strategy_scheduling;
extern int num_cpus;
