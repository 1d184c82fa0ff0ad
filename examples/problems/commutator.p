% In a group in which every cube is the identity, [[x,y],y] is the identity too.

fof(associativity, axiom, ![X,Y,Z]: times(times(X,Y),Z) = times(X,times(Y,Z))).
fof(identity, axiom, ![X]: times(one,X) = X).
fof(inverse, axiom, ![X]: times(inverse(X),X) = one).
fof(cubes, axiom, ![X]: times(X,times(X,X)) = one).
fof(commutator, axiom,
    ![X,Y]: commutator(X,Y) = times(X,times(Y,times(inverse(X),inverse(Y))))).

fof(engel, conjecture, ![X,Y]: commutator(commutator(X,Y),Y) = one).
