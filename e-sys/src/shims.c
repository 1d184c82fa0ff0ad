#include "shims.h"

#include <cte_lambda.h>

Term_p ShimTermTopAlloc(FunCode symbol, int arity) { return TermTopAlloc(symbol, arity); }

/* Applies head to args, and normalizes the result. */
Term_p ShimApplyTerms(TB_p bank, Term_p head, Term_p* args, int count)
{
   PStack_p stack = PStackAlloc();

   for(int i = 0; i < count; i++)
   {
      PStackPushP(stack, args[i]);
   }
   head = LambdaNormalizeDB(bank, ApplyTerms(bank, head, stack));
   PStackFree(stack);
   return head;
}

PStack_p ShimStackAlloc(void) { return PStackAlloc(); }

void ShimStackFree(PStack_p stack) { PStackFree(stack); }

void ShimStackPush(PStack_p stack, void* entry) { PStackPushP(stack, entry); }

void ShimSortLiterals(Clause_p clause) { ClauseSubsumeOrderSortLits(clause); }

void ShimSortByStructure(ClauseSet_p set) { ClauseSetSort(set, ClauseCmpByStructWeight); }

void ShimDocumentMinimization(Clause_p clause)
{
   DocClauseModificationDefault(clause, inf_minimize, NULL);
}

long long ShimEstimateStorage(ProofState_p state) { return ProofStateStorage(state); }

/* Notes whether clause is an AC axiom, and logs it. */
void ShimAcceptGiven(ProofState_p state, ProofControl_p control, Clause_p clause)
{
   if(control->heuristic_parms.ac_handling != NoACHandling &&
      ClauseScanAC(state->signature, clause) && !control->ac_handling_active)
   {
      control->ac_handling_active = true;
      if(OutputLevel)
      {
         SigPrintACStatus(GlobalOut, state->signature);
         fputs("# AC handling enabled dynamically\n", GlobalOut);
      }
   }
   document_processing(clause);
}

static bool push_if_reflectable(Clause_p member, Clause_p unit, void* found)
{
   if(ClauseUnitSimplifyTest(member, unit))
   {
      PStackPushP(found, member);
   }
   return false;
}

/* Pushes the members of set that have a literal that unit refutes. */
void ShimFindReflectable(ClauseSet_p set, Clause_p unit, PStack_p found)
{
   if(EngineIsUsed() && set->fvindex)
   {
      EngineFindSpecial(set->fvindex->signatures, unit, true, push_if_reflectable, found);
#ifdef ENGINE_CHECK
      long count = 0;

      for(Clause_p member = set->anchor->succ; member != set->anchor; member = member->succ)
      {
         count += ClauseUnitSimplifyTest(member, unit);
      }
      EngineCheck(count == PStackGetSP(found));
#endif
      return;
   }
   for(Clause_p member = set->anchor->succ; member != set->anchor; member = member->succ)
   {
      push_if_reflectable(member, unit, found);
   }
}
