//! `for` and comprehensions. An iterable is inlined, and runs its reader's code for each item.

use super::{Slot, Test, resolved};
use crate::refusal::{Flow, reached};
use crate::syntax::{Body, NameSet, Names};
use crate::translator::Translator;
use crate::value::{Form, Value};
use ruff_python_ast::{Comprehension, Expr, ExprGenerator, Stmt, StmtFor};
use ruff_text_size::Ranged;
use std::cell::RefCell;
use std::rc::Rc;

/// A program's loop over a longer tuple of one type is not unrolled.
const MAX_UNROLLED: usize = 8;

type Step<'a> = Rc<dyn Fn(&mut Translator<'a>, Value) -> Flow<()> + 'a>;

/// What is done with each item.
#[derive(Clone)]
pub struct Consumer<'a> {
    pub step: Step<'a>,
    /// The variables that it assigns.
    pub writes: Rc<[Slot]>,
}

impl<'a> Translator<'a> {
    /// `step` runs in the present frame.
    pub fn consumer(
        &self,
        writes: Vec<Slot>,
        step: impl Fn(&mut Self, Value) -> Flow<()> + 'a,
    ) -> Consumer<'a> {
        let (frame, context, at) = (self.routine.frame, self.routine.context, self.at);
        let step = move |this: &mut Self, item| {
            let inner = (
                std::mem::replace(&mut this.routine.context, context),
                std::mem::replace(&mut this.at, at),
            );
            let flow =
                this.along(this.here(), |this| this.back_in_frame(frame, |this| step(this, item)));
            (this.routine.context, this.at) = inner;
            flow
        };
        Consumer { step: Rc::new(step), writes: writes.into() }
    }

    pub fn iterate(&mut self, iterable: &Value, consumer: &Consumer<'a>) -> Flow<()> {
        self.check_usable(iterable)?;
        match resolved(iterable) {
            union @ Value::Union(..) => self
                .split_union(union, &mut |this, member| {
                    this.iterate(&member, consumer).map(|()| Value::None)
                })
                .map(drop),
            Value::Compound(Form::Generator, call) => self.run_generator(call, consumer.clone()),
            &Value::Compound(Form::Comprehension(id, frame), ref first) => {
                let ((generators, element), consumer) = (self.comprehensions[id], consumer.clone());
                let writes = consumer.writes.to_vec();
                self.back_in_frame(frame, |this| {
                    this.comprehend(generators, &first[0], &[element], writes, move |this| {
                        let item = this.kept(element)?;
                        (consumer.step)(this, item)
                    })
                })
            }
            iterable if let Some(items) = self.items(iterable) => {
                if items.len() > MAX_UNROLLED
                    && !self.frame().is_library
                    && items.windows(2).all(|pair| self.is_same_type(&pair[0], &pair[1]))
                {
                    let list = self.force(Value::compound(Form::List, items.iter().cloned()))?;
                    return self.iterate(&list, consumer);
                }
                let mut items = items.iter().enumerate();
                items.try_for_each(|(position, item)| {
                    self.along(position, |this| (consumer.step)(this, item.clone()))
                })
            }
            iterable => match self.special_method(iterable, "__iter__")? {
                Some(method) => {
                    let iterator = self.call_with(&method, [])?;
                    if self.is_same_type(&iterator, iterable) {
                        return self.refuse(
                            "an iterator with `__next__` is not supported",
                            "collect the items in a list",
                        );
                    }
                    self.iterate(&iterator, consumer)
                }
                None => self.wrong_type(
                    format!("'{}' object is not iterable", self.type_name(iterable)),
                    "",
                ),
            },
        }
    }

    pub fn for_loop(&mut self, it: &'a StmtFor) -> Flow<()> {
        let is_library = self.frame().is_library;
        let iterable = match is_library {
            true => self.expression(&it.iter)?,
            false => match self.recovering(|this| this.looped_over(&it.iter))? {
                Some(iterable) => self.detach(
                    &iterable,
                    &self.written_by(&[Body::Expression(&it.target), Body::Statements(&it.body)]),
                ),
                None => Value::tuple([Value::Refused]),
            },
        };
        let mut plain = |this: &mut Self| this.plain_loop(it, &iterable, &it.orelse);
        if is_library { plain(self) } else { self.parallel_loop(it, &iterable, &mut plain) }
            .map(drop)
    }

    pub fn plain_loop(
        &mut self,
        it: &'a StmtFor,
        iterable: &Value,
        orelse: &'a [Stmt],
    ) -> Flow<Value> {
        let writes = self.written_by(&[Body::Expression(&it.target), Body::Statements(&it.body)]);
        let ends = self.gather(|this, end| {
            let consumer = this.consumer(writes, move |this, item| {
                this.assign(&it.target, item)?;
                this.loop_body(&it.body, end)
            });
            // A `break` may skip a part of an unrolled loop.
            let may_skip = usize::from(!this.frame().is_library);
            this.routine.branching += may_skip;
            let flow = this.within(it.iter.range(), |this| this.iterate(iterable, &consumer));
            let flow = flow.and_then(|()| this.block(orelse));
            this.routine.branching -= may_skip;
            flow.map(|()| Value::None)
        })?;
        self.resume(ends)
    }

    /// The loop may change what a lazy array reads.
    fn looped_over(&mut self, expression: &'a Expr) -> Flow<Value> {
        let iterable = self.expression(expression)?;
        self.check_usable(&iterable)?;
        if self.is_lazy_array(&iterable) { self.force(iterable) } else { Ok(iterable) }
    }

    pub fn generator_expression(&mut self, it: &'a ExprGenerator) -> Flow<Value> {
        let id = *self.definitions.entry((self.frame().at.module, it.range)).or_insert_with(|| {
            self.comprehensions.push((&it.generators, &it.elt));
            self.comprehensions.len() - 1
        });
        let first = self.looped_over(&it.generators[0].iter)?;
        Ok(Value::compound(Form::Comprehension(id, self.routine.frame), [first]))
    }

    /// Fills a new container through one of its methods, which takes the values of `results`.
    pub fn comprehension(
        &mut self,
        generators: &'a [Comprehension],
        results: Vec<&'a Expr>,
        class: &str,
        method: &'static str,
    ) -> Flow<Value> {
        let first = self.looped_over(&generators[0].iter)?;
        let container = self.call_builtin(class, [])?;
        let (filled, expressions) = (container.clone(), results.clone());
        self.comprehend(generators, &first, &results, Vec::new(), move |this| {
            let values =
                expressions.iter().map(|result| this.forced(result)).collect::<Flow<Vec<_>>>()?;
            this.call_method(&filled, method, values).map(drop)
        })?;
        Ok(container)
    }

    fn comprehend(
        &mut self,
        generators: &'a [Comprehension],
        first: &Value,
        results: &[&'a Expr],
        mut writes: Vec<Slot>,
        innermost: impl Fn(&mut Self) -> Flow<()> + 'a,
    ) -> Flow<()> {
        let targets =
            generators.iter().map(|generator| Names::of(Body::Expression(&generator.target)));
        let names: NameSet = targets.flat_map(|names| names.assigned.into_keys()).collect();
        let conditions = generators.iter().flat_map(|generator| &generator.ifs);
        writes.extend(self.written_by(&Vec::from_iter(
            conditions.chain(results.iter().copied()).map(Body::Expression),
        )));
        let first = self.detach(first, &writes);
        self.in_inner_frame(names, Vec::new(), |this| {
            this.generate(generators, first, writes, Rc::new(move |this, _| innermost(this)))
        })
    }

    fn generate(
        &mut self,
        generators: &'a [Comprehension],
        iterable: Value,
        writes: Vec<Slot>,
        innermost: Step<'a>,
    ) -> Flow<()> {
        let (generator, inner) = generators.split_first().expect("there is a generator");
        let consumer = self.consumer(writes.clone(), move |this, item| {
            let ends = this.gather(|this, next| {
                this.assign(&generator.target, item)?;
                let outer = this.routine.branching;
                let flow =
                    this.pass_filters(&generator.ifs, next).and_then(|()| match inner.first() {
                        Some(following) => {
                            let iterable = this.looped_over(&following.iter)?;
                            this.generate(inner, iterable, writes.clone(), innermost.clone())
                        }
                        None => innermost(this, Value::None),
                    });
                this.routine.branching = outer;
                flow.map(|()| Value::None)
            })?;
            this.resume(ends).map(drop)
        });
        self.iterate(&iterable, &consumer)
    }

    fn pass_filters(&mut self, conditions: &'a [Expr], next: super::Target) -> Flow<()> {
        conditions.iter().try_for_each(|condition| match self.condition(condition)? {
            Test::Known(true) => Ok(()),
            Test::Known(false) => self.exit_to(next, Value::None),
            Test::Unknown { yes, no } => {
                self.routine.exits.extend(no.into_iter().map(|edge| (next, edge)));
                self.routine.branching += 1;
                self.resume(yes).map(drop)
            }
        })
    }

    /// Its items, if their number is known when compiling.
    pub fn unroll(&mut self, iterable: &Value) -> Flow<Option<Vec<Value>>> {
        if let Some(items) = self.items(iterable) {
            return Ok(Some(items.to_vec()));
        }
        let (checkpoint, branching) = (self.checkpoint(), self.routine.branching);
        let found = Rc::new(RefCell::new(Some(Vec::new())));
        let items = found.clone();
        let consumer = self.consumer(Vec::new(), move |this, item| {
            let mut items = items.borrow_mut();
            items.take_if(|_| this.routine.branching != branching);
            items.iter_mut().for_each(|items| items.push(item.clone()));
            Ok(())
        });
        let flow = reached(self.iterate(iterable, &consumer))?;
        let items =
            found.take().filter(|_| flow.is_some() && self.is_unrolled_for_certain(iterable));
        if items.is_none() {
            self.roll_back(&checkpoint);
        }
        Ok(items)
    }

    /// A loop over a list in which nothing has been stored yet gives no item either.
    fn is_unrolled_for_certain(&mut self, iterable: &Value) -> bool {
        match iterable {
            Value::Compound(Form::Comprehension(..), first) => {
                self.is_unrolled_for_certain(&first[0])
            }
            Value::Compound(Form::Record(class), _) => {
                !matches!(self.classes[*class].name, "list" | "ndarray")
            }
            other => !matches!(other, Value::Reference(_)),
        }
    }
}
