/* Functions for what E has only as macros, as inline functions or as static ones. */

#include <cco_hooks.h>

Term_p ShimTermTopAlloc(FunCode symbol, int arity);
Term_p ShimApplyTerms(TB_p bank, Term_p head, Term_p* args, int count);
PStack_p ShimStackAlloc(void);
void ShimStackFree(PStack_p stack);
void ShimStackPush(PStack_p stack, void* entry);
void ShimSortLiterals(Clause_p clause);
void ShimSortByStructure(ClauseSet_p set);
void ShimDocumentMinimization(Clause_p clause);
long long ShimEstimateStorage(ProofState_p state);
void ShimAcceptGiven(ProofState_p state, ProofControl_p control, Clause_p clause);
void ShimFindReflectable(ClauseSet_p set, Clause_p unit, PStack_p found);

/* Defined in cco_proofproc.c, but in none of E's headers. */
void check_watchlist(GlobalIndices_p indices, ClauseSet_p watchlist, Clause_p clause,
                     ClauseSet_p archive, bool is_static, bool lambda_demod);
void simplify_watchlist(ProofState_p state, ProofControl_p control, Clause_p clause);
void document_processing(Clause_p clause);
