//! Routines, recursion and calls.

use super::Generator;
use super::ints::Arithmetic;
use super::loops::Span;
use super::value::{Class, Kind, Value};

const CLASSES: [Class; 7] = [
    Class::BYTE,
    Class::SMALL,
    Class::WORD,
    Class::WIDE,
    Class::DOUBLE,
    Class::DOUBLE,
    Class::EITHER,
];
const DEEPEST_RECURSION: i128 = 1200;

#[derive(Clone)]
pub struct Routine {
    name: String,
    parameters: Vec<Parameter>,
    results: Vec<Class>,
    /// Whether it only computes its results.
    pure: bool,
    /// How many calls it makes to itself. If any, its first parameter is the depth still to go.
    branching: i128,
    /// Instructions in one run of its body.
    cost: i128,
}

#[derive(Clone)]
struct Parameter {
    register: Value,
    /// Whether it travels through the disk, and the routine loads the register.
    in_cell: bool,
}

impl Generator {
    /// Writes a routine that may call the earlier ones and itself.
    pub(super) fn routine(&mut self) {
        let flavour = self.dice.weighted(&[5, 3, 4]);
        let branching = if flavour == 2 { self.dice.pick(&[1, 1, 2, 2, 3]) } else { 0 };
        let pure = flavour == 0 || flavour == 2 && self.dice.chance(50);
        let cost_before = self.cost;
        let routine = self.scoped(|this| {
            this.scope.in_routine = true;
            this.scope.in_lanes = flavour == 0;
            this.scope.most_repeats = if flavour == 1 { this.dice.pick(&[1, 20, 400]) } else { 3 };
            let routine = this.signature(pure, branching);
            this.routine_body(&routine);
            routine
        });
        self.routines.push(Routine { cost: self.cost - cost_before, ..routine });
    }

    fn signature(&mut self, pure: bool, branching: i128) -> Routine {
        let mut classes =
            Vec::from_iter((branching > 0).then_some(Class::int(1, DEEPEST_RECURSION)));
        classes.extend((0..self.dice.between(0, 3)).map(|_| self.dice.pick(&CLASSES)));
        let parameter = |class| Parameter {
            register: self.temporary(class).kept(),
            in_cell: self.dice.chance(self.style.original.max(15)),
        };
        let parameters = classes.into_iter().map(parameter).collect();
        let result_count = self.dice.pick(&[usize::from(pure), 1, 1, 2, 3]);
        let results = (0..result_count).map(|_| self.dice.pick(&CLASSES)).collect();
        Routine { name: self.label("routine"), parameters, results, pure, branching, cost: 0 }
    }

    fn routine_body(&mut self, routine: &Routine) {
        emit!(self, "LABEL name='{}'", routine.name);
        let in_cells = routine.parameters.iter().filter(|parameter| parameter.in_cell);
        for (parameter, cell) in in_cells.zip(1..) {
            emit!(self, "LOAD register='{}' index='{cell}'", parameter.register);
        }
        let mut registers = routine.parameters.iter().map(|parameter| parameter.register.clone());
        let depth = if routine.branching > 0 { registers.next() } else { None };
        self.scope.locals.extend(registers);
        self.scope.results = Some(routine.results.clone());
        if let Some(depth) = depth {
            self.recursion(routine, depth);
        } else if self.dice.chance(30) {
            let rest = self.label("otherwise");
            self.maybe_jump(&rest);
            self.scoped(|this| this.return_values(&routine.results));
            emit!(self, "LABEL name='{rest}'");
        }
        if !routine.pure {
            self.block(1, 3);
        }
        self.return_values(&routine.results);
    }

    fn recursion(&mut self, routine: &Routine, depth: Value) {
        let (deeper, zero) = (self.label("deeper"), self.int(0));
        self.compare(&depth, &zero);
        emit!(self, "JGR to='{deeper}'");
        self.scoped(|this| this.return_values(&routine.results));
        emit!(self, "LABEL name='{deeper}'");
        self.scope.locals.push(depth.clone());
        let routine = &if self.dice.chance(20) { self.relay(routine) } else { routine.clone() };
        let descend = |this: &mut Self| {
            if !routine.pure {
                this.block(0, 1);
            }
            let fall = this.dice.pick(&[-1, -1, -2]);
            let less = this.plus(depth.clone(), fall);
            this.call(routine, Some(less), "LOCALCALL")
        };
        if routine.branching == 3 {
            // Backtracking: the calls are in a loop, and some are pruned.
            return self.plain_loop(Span::from_zero(routine.branching), |this, _| {
                let pruned = this.label("pruned");
                this.rarely(|this| emit!(this, "JMP to='{pruned}'"));
                for result in descend(this) {
                    this.fold_in(&result);
                }
                emit!(this, "LABEL name='{pruned}'");
            });
        }
        for call in 1..=routine.branching {
            let results = descend(self);
            if call == routine.branching && self.dice.chance(15) {
                return emit!(self, "RETURN from='{}'", list(&results));
            }
            // Several times, so that what is returned is likely to depend on them.
            for _ in 0..3 {
                self.scope.locals.extend(results.clone());
            }
        }
    }

    /// A routine that only calls `routine`, which makes its recursion mutual.
    fn relay(&mut self, routine: &Routine) -> Routine {
        let name = self.child(|this| {
            let results: Vec<Value> =
                routine.results.iter().map(|&class| this.temporary(class)).collect();
            emit!(this, "LOCALCALL name='{}' to='{}'", routine.name, list(&results));
            emit!(this, "RETURN from='{}'", list(&results));
        });
        Routine { name, ..routine.clone() }
    }

    /// Each value is mixed with a local of its kind, so that parameters and inner results count.
    pub(super) fn return_values(&mut self, classes: &[Class]) {
        let mut values = Vec::new();
        for &class in classes {
            let depth = self.dice.pick(&[0, 1, 2]);
            let mut value = self.value_of(class, depth);
            let local = self
                .dice
                .pick_where(&self.scope.locals, |local| local.class.is_int() || !class.is_int());
            if let Some(local) = local.filter(|_| self.dice.chance(80)) {
                let sum = self.arithmetic(Arithmetic::Add, value, local);
                value = self.fit(sum, class);
            }
            values.push(value);
        }
        emit!(self, "RETURN from='{}'", list(&values));
    }

    /// The first result of a pure routine, if one that is cheap enough gives this kind.
    pub(super) fn call_for(&mut self, kind: Kind) -> Option<Value> {
        let allowance = self.allowance();
        let routine = self.dice.pick_where(&self.routines, |routine| {
            let gives_kind = routine.results.first().is_some_and(|class| class.kind == kind);
            routine.pure
                && routine.branching == 0
                && gives_kind
                && routine.cost <= allowance.max(25)
        })?;
        self.call(&routine, None, "LOCALCALL").into_iter().next()
    }

    pub(super) fn call_statement(&mut self) {
        let allowance = self.allowance().max(40);
        let Some(routine) =
            self.dice.pick_where(&self.routines, |routine| routine.cost <= allowance)
        else {
            return;
        };
        let runs = allowance / routine.cost;
        let deepest = match routine.branching {
            0 => None,
            1 => Some((runs - 1).min(DEEPEST_RECURSION)),
            branching => Some(i128::from(runs.ilog(branching))),
        };
        let depth = deepest.map(|deepest| match self.dice.chance(70) {
            true => self.int(deepest),
            false => self.steering_value(Class::int(0, deepest)),
        });
        if depth.is_some() {
            self.cost += allowance * self.scope.repeats;
        }
        let instruction =
            if self.can_fork() && self.dice.chance(15) { "CALL" } else { "LOCALCALL" };
        for result in self.call(&routine, depth, instruction) {
            self.fold_in(&result);
        }
    }

    /// `instruction` is `LOCALCALL` or `CALL`. Gives the results.
    fn call(
        &mut self,
        routine: &Routine,
        mut depth: Option<Value>,
        instruction: &str,
    ) -> Vec<Value> {
        let mut parameters = String::new();
        for Parameter { register, in_cell } in &routine.parameters {
            let argument = depth.take().unwrap_or_else(|| self.value_of(register.class, 1));
            let to = if *in_cell { String::new() } else { format!(" to='{register}'") };
            let converts = register.class == Class::DOUBLE && self.dice.chance(10);
            let conversion = if converts { " type='double'" } else { "" };
            parameters += &format!("<PARAM{to} from='{argument}'{conversion}/>");
        }
        let results: Vec<Value> =
            routine.results.iter().map(|&class| self.temporary(class).kept()).collect();
        let cell = (!results.is_empty() && self.dice.chance(self.style.original / 3 + 5))
            .then(|| self.data.private_cells(results.len() as i128));
        let to = cell.map_or(list(&results), |cell| format!("#m{cell}[#{}]", results.len()));
        let clone = if instruction == "CALL" { self.clone_attribute() } else { String::new() };
        self.element(
            &format!("{instruction} name='{}' to='{to}'{clone}", routine.name),
            &parameters,
        );
        self.cost += routine.cost * self.scope.repeats;
        for (result, cell) in results.iter().zip(cell.into_iter().flat_map(|first| first..)) {
            emit!(self, "LOAD register='{result}' index='{cell}'");
        }
        results
    }

    /// Makes a value count toward the output.
    pub(super) fn fold_in(&mut self, value: &Value) {
        let (name, folds) = match value.class.kind {
            Kind::Int => ("ADD wrap='true'", &self.data.int_folds),
            _ => ("ADD", &self.data.double_folds),
        };
        emit!(self, "{name} first='{}' second='{value}'", self.dice.pick(folds));
    }
}

fn list(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}
